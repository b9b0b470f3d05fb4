//! Projects of Maven and Gradle, offline, with Debian's jars.

use crate::junit::class_path;
use crate::sandbox::{OFFLINE_MAVEN, Sandbox, codes, project_file, project_files};
use crate::suites::verdicts;

const THEATRE: [&str; 2] = ["differentSeatsAreBothTaken holds", "oneSeatIsSoldOnce violated"];

fn theatre() -> Sandbox {
    let sandbox = Sandbox::with(".mvn/maven.config", OFFLINE_MAVEN);
    for path in ["java", "xml"].map(|kind| project_files("examples/maven", kind)).concat() {
        sandbox.write(path.strip_prefix("examples/maven/").unwrap(), project_file(&path));
    }
    sandbox
}

/// Each method, with its verdict.
#[track_caller]
fn outcomes(sandbox: &Sandbox, words: &str) -> Vec<String> {
    let outcome = |(test, verdict): (String, String)| {
        format!("{} {verdict}", test.rsplit('.').next().unwrap())
    };
    verdicts(&sandbox.json(words)).into_iter().map(outcome).collect()
}

#[test]
fn the_example_passes_with_maven_and_basl_shows_its_bug() {
    let sandbox = theatre();
    let run = sandbox.basl("verify . --format short").expect(1);
    let place = "src/test/java/theatre/SeatsTest.java:35:9: error[E0310]";
    assert!(
        run.stderr.starts_with(place) && run.stderr.contains("both have the seat"),
        "{}",
        run.shown()
    );
    assert_eq!(sandbox.list(""), [".mvn", "cache", "pom.xml", "src"]);
    let printed = sandbox.run("mvn", "--batch-mode test");
    assert!(printed.contains("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0"), "{printed}");
    let compiled = sandbox.basl("verify target/test-classes --format short").expect(1);
    assert!(compiled.stderr.starts_with(place), "{}", compiled.shown());
    assert_eq!(outcomes(&sandbox, "verify src/test/java/theatre/SeatsTest.java"), THEATRE);
}

#[test]
fn a_class_path_takes_the_place_of_the_build_tool() {
    let sandbox = theatre();
    sandbox.write(
        "pom.xml",
        project_file("examples/maven/pom.xml")
            .replace("5.9.2", "0.0.0-none")
            .replace("junit-jupiter-engine", "absent"),
    );
    let refused = sandbox.json("verify .");
    assert!(codes(&refused).contains(&"E0224"), "{refused}");
    assert_eq!(outcomes(&sandbox, &format!("verify . --classpath {}", class_path())), THEATRE);
}

/// The modules `core` and `app`. Each has a class `Mode`, and `app` uses `core`.
fn modules() -> Sandbox {
    let sandbox = Sandbox::with(
        "core/src/main/java/core/Limit.java",
        "package core; public class Limit { public static int most() { return 3; } }",
    );
    sandbox.write("app/src/test/resources/greeting.txt", "hi");
    let tests = [
        ("core", "@Test void most() { assertEquals(4, Limit.most()); }"),
        (
            "app",
            "@Test void uses() { assertEquals(3, core.Limit.most()); }
            @Test void reads() throws Exception { assertEquals('h', getClass().getResourceAsStream(\"/greeting.txt\").read()); }
            @Test void knows() { assertEquals(\"on\", System.getProperty(\"mode\")); }",
        ),
    ];
    for (module, members) in tests {
        let imports = "import static org.junit.Assert.*; import org.junit.Test;";
        let source = format!(
            "package {module}; {imports} public class OwnTest {{ {} }}",
            members.replace("@Test", "@Test public")
        );
        sandbox.write(&format!("{module}/src/test/java/{module}/OwnTest.java"), source);
    }
    sandbox
}

const MODULES: [&str; 4] = ["knows holds", "reads holds", "uses holds", "most violated"];

#[test]
fn the_modules_of_maven_need_not_be_built() {
    let sandbox = modules();
    let pom = |name: &str, rest: &str| {
        format!(
            "<project><modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>{name}</artifactId><version>1</version>{rest}</project>"
        )
    };
    let needs = |coordinates: &[[&str; 3]]| {
        let needed = coordinates.iter().map(|[group, name, version]| {
            format!("<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version></dependency>")
        });
        format!("<dependencies>{}</dependencies>", needed.collect::<String>())
    };
    let surefire = "<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>2.22.3</version><configuration>\
        <systemPropertyVariables><mode>on</mode></systemPropertyVariables></configuration></plugin></plugins></build>";
    sandbox.write(".mvn/maven.config", OFFLINE_MAVEN);
    sandbox.write("pom.xml", pom("all", "<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>"));
    sandbox.write("core/pom.xml", pom("core", &needs(&[["junit", "junit", "4.x"]])));
    sandbox.write("app/pom.xml", pom("app", &(needs(&[["g", "core", "1"]]) + surefire)));
    assert_eq!(outcomes(&sandbox, "verify ."), MODULES);
    assert_eq!(outcomes(&sandbox, "verify app"), MODULES[..3]);
}

#[test]
fn the_modules_of_gradle_need_not_be_built() {
    let sandbox = modules();
    sandbox.write("settings.gradle", "include 'core', 'app'");
    sandbox.write(
        "build.gradle",
        "subprojects {
            apply plugin: 'java'
            dependencies { testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar') }
        }
        project(':app') {
            dependencies { implementation project(':core') }
            test { systemProperty 'mode', 'on' }
        }",
    );
    assert_eq!(outcomes(&sandbox, "verify ."), MODULES);
    assert_eq!(sandbox.list("app"), ["src"]);
}
