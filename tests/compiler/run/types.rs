fn main() {
    assert_eq!(Truth::of(true) & Truth::of(false), Truth::No.into());
    assert_eq!(!Truth::No, Truth::Yes.into());
    assert_eq!([Letter::of(97), Letter::of(0xFFFF)], [Letter::Lower, Letter::Other]);
    assert_eq!([Huge::of(1 << 66), Huge::of(-1 << 67)], [Huge::Small, Huge::Large]);
    // The product would not fit, but the guard skips it.
    assert_eq!([Cube::of(4), Cube::of(1 << 50)], [Cube::Yes, Cube::No]);
    assert_eq!([Near::of(3, 10), Near::of(-11, -30), Near::of(29, 100)], [Near::Near, Near::Near, Near::Far]);
    assert_eq!([Ends::of(i64::MIN), Ends::of(i64::MAX), Ends::of(0)], [Ends::End, Ends::End, Ends::Inside]);
}
