//! Programs that always print the same, compared with the real virtual machine.

use crate::programs::{compiled, programs, verify};

#[test]
fn each_prints_what_it_does_on_the_virtual_machine() {
    let all = programs("sequential");
    assert!(all.len() >= 30);
    // Only the trace of a violation has the output.
    let wrapper = |(name, _): &(String, String)| {
        let main = format!(
            "public static void main(String[] a) throws Throwable {{ {name}.main(a); throw new Error(\"end\"); }}"
        );
        (format!("Run{name}"), format!("class Run{name} {{ {main} }}"))
    };
    let sandbox = compiled(&all.iter().map(wrapper).chain(all.clone()).collect::<Vec<_>>());
    for (name, _) in all {
        let flags = "-ea -Xshare:auto -XX:TieredStopAtLevel=1 -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Duser.language=en -Duser.country=US";
        let expected = sandbox.run("java", &format!("{flags} -cp out {name}"));
        let report = sandbox.json(&verify(&format!("Run{name}"), "--check exception"));
        let result = &report["results"][0];
        assert_eq!(result["message"], "java.lang.Error: end", "{name}: {}", report["diagnostics"]);
        let output = result["output"].as_str().unwrap();
        for (line, (printed, real)) in (1..).zip(output.lines().zip(expected.lines())) {
            assert_eq!(printed, real, "line {line} of {name}'s output");
        }
        assert!(
            !expected.is_empty() && output.len() == expected.len(),
            "{name} prints more or less"
        );
    }
}
