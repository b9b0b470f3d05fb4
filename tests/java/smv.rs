//! Runs NuSMV on what `extract --emit smv` writes. `NUSMV_PYTHON` names a Python that has PyNuSMV.

use crate::sandbox::{Sandbox, project_file};

/// The names of the properties whose specifications are false. The model must be complete.
pub fn violated_in_nusmv(sandbox: &Sandbox, class: &str, flags: &str) -> String {
    sandbox.basl(&format!("extract out/{class}.class {flags} --emit smv -o a.smv")).expect(0);
    sandbox.write("nusmv.py", project_file("tests/java/nusmv.py"));
    let python = std::env::var("NUSMV_PYTHON").expect("`./x test` sets NUSMV_PYTHON");
    let output = sandbox.run(python, "nusmv.py a.smv");
    let verdicts =
        output.lines().filter(|line| line.ends_with(" is true") || line.ends_with(" is false"));
    let model = sandbox.read("a.smv");
    let specifications =
        model.lines().filter_map(|line| line.split_once("SPEC NAME ")?.1.split(' ').next());
    // NuSMV checks the temporal specification first, and the file has it before the only invariant.
    let (verdicts, names) = (Vec::from_iter(verdicts), Vec::from_iter(specifications));
    assert_eq!(verdicts.len(), names.len(), "{output}");
    let failed = names.iter().zip(verdicts).filter(|(_, verdict)| verdict.ends_with("is false"));
    Vec::from_iter(
        failed.map(|(name, _)| name.strip_prefix("check_").expect("the model is complete")),
    )
    .join(" ")
}
