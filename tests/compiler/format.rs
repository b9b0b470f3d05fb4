//! `basl fmt` changes only white space, and only once.

use fastrand::Rng;

use crate::oracle::seeds;
use crate::sandbox::{Sandbox, codes, project_file, project_files};

#[track_caller]
fn check(input: &str, expected: &str) {
    let sandbox = Sandbox::with("a.basl", input);
    assert_eq!(codes(&sandbox.json("fmt --check a.basl")), ["E0308"]);
    assert_eq!(sandbox.read("a.basl"), input);
    assert_eq!(sandbox.json("fmt a.basl")["formatted"][0], "a.basl");
    assert_eq!(sandbox.read("a.basl"), expected);
    sandbox.basl("fmt --check a.basl").expect(0);
}

#[test]
fn layout() {
    check(
        "\n\n// first\nimport\"b.basl\" ;abstraction A < N:number >( k ,r ... )extends N begin TOKENS={begin,X [ i ]for i in 0 .. k-1};\n\n\n\
         abstract(n)begin\n\n - -n<-1||\n( long )n>(k>0?1:2)->begin; // why\n/* else */ _->X[0];\n// last\n\nend end abstraction B extends int=A( 1 )*Signs;",
        "// first
import \"b.basl\";
abstraction A<N: number>(k, r...) extends N
  begin
    TOKENS = {begin, X[i] for i in 0..k - 1};

    abstract (n)
      begin
        - -n < -1 ||
            (long) n > (k > 0 ? 1 : 2) -> begin; // why
        /* else */ _ -> X[0];
        // last
      end
  end

abstraction B extends int = A(1) * Signs;
",
    );
}

#[test]
fn line_ends_are_kept() {
    check(
        "\u{feff}import  \"a\";import \"b\"; // é \r\n",
        "\u{feff}import \"a\";\r\nimport \"b\"; // é\r\n",
    );
}

#[test]
fn a_file_that_does_not_parse_is_left_alone() {
    let sandbox = Sandbox::with("a.basl", "abstraction   A");
    assert_eq!(codes(&sandbox.json("fmt a.basl")), ["E0103"]);
    assert_eq!(sandbox.read("a.basl"), "abstraction   A");
}

#[test]
fn any_spacing_and_comments_keep_their_text_and_their_meaning() {
    let folders = ["stdlib-abstractions", "tests/compiler/pass", "tests/compiler/run"];
    let mut paths = folders.map(|folder| project_files(folder, "basl")).concat();
    // These take long to prove, and have no syntax that the others lack.
    paths.retain(|path| !path.contains("instances") && !path.ends_with("domains.basl"));
    let gaps = [
        " ",
        " ",
        " ",
        "\n",
        "\n\n\n",
        "\t",
        " /* a */ ",
        " // b\n",
        "\n  // c\n",
        "\n/* d\n e */ ",
        "\n/* f */\n",
    ];
    for seed in seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let original = project_file(rng.choice(&paths).unwrap());
        let mut line = |line: &str| match line.contains(['/', '"']) {
            true => format!("{line}\n"),
            false => {
                line.split_whitespace()
                    .map(|word| format!("{word}{}", rng.choice(gaps).unwrap()))
                    .collect::<String>()
                    + "\n"
            }
        };
        let scattered: String = original.lines().map(&mut line).collect();
        let sandbox = Sandbox::with("a.basl", &scattered);
        let meaning = sandbox.basl("check a.basl").stdout;
        sandbox.basl("fmt a.basl").expect(0);
        let formatted = sandbox.read("a.basl");
        assert_eq!(
            formatted.replace(char::is_whitespace, ""),
            scattered.replace(char::is_whitespace, "")
        );
        assert_eq!(sandbox.basl("check a.basl").stdout, meaning, "{formatted}");
        assert_eq!(sandbox.basl("fmt a.basl").expect(0).stdout, "", "{formatted}");
    }
}
