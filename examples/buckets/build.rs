fn main() -> Result<(), basl::Error> {
    basl::publish()
}
