fn main() -> Result<(), basl::Error> {
    basl::Builder::new().include("library").dir("specs").compile()
}
