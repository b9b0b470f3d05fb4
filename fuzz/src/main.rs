//! Feeds libFuzzer's inputs to basl, as files with the extension that `BASL_FUZZ` names.

#![no_main]

use std::sync::LazyLock;

static KIND: LazyLock<String> =
    LazyLock::new(|| std::env::var("BASL_FUZZ").expect("run `./x fuzz`"));
static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

libfuzzer_sys::fuzz_target!(
    // libFuzzer's hook would abort at a panic in a dependency that basl catches and reports.
    init: drop(std::panic::take_hook()),
    |bytes: &[u8]| match KIND.as_str() {
        "class" => basl::fuzzing::class(bytes),
        "bir" => basl::fuzzing::model(bytes),
        extension => {
            let path = FOLDER.path().join("fuzzed").with_extension(extension);
            if basl::fuzzing::syntax(&path, bytes) {
                std::fs::write(&path, bytes).unwrap();
                basl::fuzzing::meaning(&path);
            }
        }
    }
);
