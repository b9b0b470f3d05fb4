fn main() -> Result<(), basl::Error> {
    basl::Builder::new().dir("specs").verify(true).compile()
}
