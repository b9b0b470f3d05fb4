fn main() -> Result<(), basl::Error> {
    basl::compile_dir("specs")
}
