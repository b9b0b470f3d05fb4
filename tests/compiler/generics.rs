//! Generic definitions that have no instance.

use crate::sandbox::{Sandbox, codes};

fn sign(header: &str, members: &str) -> String {
    format!(
        "abstraction Sign{header} extends N begin TOKENS = {{ZERO, OTHER}};
         abstract (n) begin n == 0 -> ZERO; _ -> OTHER; end {members} end\n"
    )
}

const UNSOUND: &str = "operator + add begin (OTHER, OTHER) -> OTHER; end";
/// Zero times infinity is NaN.
const ONLY_FOR_FINITE: &str = "operator * mul begin (ZERO, _) -> ZERO; end";

#[test]
fn an_unsound_one_fails_every_command() {
    let source = sign("<N: machine>", UNSOUND);
    let sandbox = Sandbox::with("specs/a.basl", &source);
    for command in ["check", "table", "fix", "build -o a.rs"] {
        assert_eq!(
            codes(&sandbox.json(&format!("{command} specs/a.basl"))),
            ["E0305"],
            "{command}"
        );
    }
    assert_eq!(sandbox.json("check specs/a.basl")["unsound"][0]["abstraction"], "Sign");
    assert_eq!(sandbox.read("specs/a.basl"), source);
    assert!(!sandbox.path("a.rs").exists());
    let built =
        basl::Builder::new().dir(sandbox.path("specs")).out_dir(sandbox.path("out")).compile();
    assert!(built.unwrap_err().to_string().contains("E0305"));
}

#[test]
fn each_type_that_could_have_an_instance_is_tried() {
    let check =
        |header, members| Sandbox::with("a.basl", sign(header, members)).basl("check a.basl");
    let machines = "holds: Sign on int, long, i8, i16, u8, u16, u32, u64";
    assert_eq!(check("<N: machine>", ONLY_FOR_FINITE).expect(0).shown(), format!("{machines}\n"));
    assert!(check("<N: number>", ONLY_FOR_FINITE).expect(1).stderr.contains("tried on `float`"));
    let finite = format!("require !floating(N); {ONLY_FOR_FINITE}");
    assert_eq!(check("<N>", &finite).expect(0).shown(), format!("{machines}, integral, real\n"));
    let misspelt = check("<N: floating>", "operator + add begin _ -> OHTER; end");
    assert!(misspelt.expect(2).stderr.contains("did you mean `OTHER`"));
    let sandbox = Sandbox::with("a.basl", sign("<N: number>", ONLY_FOR_FINITE));
    assert_eq!(sandbox.basl("check a.basl --as u8").expect(0).stdout, "holds: Sign on u8\n");
}

#[test]
fn one_of_objects_is_tried_on_the_models() {
    let source = "abstraction Fill<C: object> extends C = Emptiness
        begin method clear begin _ -> NONEMPTY; end end";
    assert_eq!(codes(&Sandbox::with("a.basl", source).json("check a.basl")), ["E0305"]);
}

#[test]
fn one_with_parameters_is_unknown_until_something_instantiates_it() {
    let sandbox = Sandbox::with("lib.basl", sign("<N: machine>(k)", ONLY_FOR_FINITE));
    sandbox.basl("check lib.basl").expect(3);
    assert_eq!(codes(&sandbox.json("build lib.basl")), ["W0509"]);
    for (user, expected) in [
        ("abstraction A extends int = Sign(1);", &[][..]),
        ("abstraction A<N: machine> extends N = Sign(1);", &[]),
        ("abstraction A extends int = Sign(1) * EvenOdd;", &["E0414"]),
    ] {
        sandbox.write("a.basl", format!("import \"lib.basl\"; {user}"));
        assert_eq!(codes(&sandbox.json("check lib.basl a.basl")), expected, "{user}");
        // Nothing of the importer's rests on the rules that it does not take.
        sandbox.basl("check a.basl").expect(0);
    }
    sandbox.write("lib.basl", sign("<N: machine>(k)", ""));
    sandbox.basl("check lib.basl a.basl").expect(0);
}
