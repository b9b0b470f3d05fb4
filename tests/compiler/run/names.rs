fn main() {
    let names = ["self", "SELF", "None", "Some", "fn", "A_B", "a_b", "ALL", "Output", "_1", "été"];
    for (n, name) in (0..).zip(names) {
        assert_eq!(Option::of(n).name(), name);
    }
    assert_eq!([Option::of(0), Option::of(4), Option::of(6)], [Option::Self_, Option::Fn, Option::AB2]);
    let _: (OptionSet2, OptionSet, Type) = (Option::AB + Option::All, OptionSet::Any, Type::Any);
    assert_eq!((R::Any + R::Any + R::Any).len(), 1);
}
