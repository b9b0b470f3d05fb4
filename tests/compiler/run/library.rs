fn main() {
    assert_eq!(Wider::Pos.increment(), WiderSet::of(&[Wider::Neg, Wider::Pos]));
    assert_eq!(WiderSet::ALL.without(Wider::Neg).increment_no_overflow(), Wider::Pos.into());
    assert_eq!(Wider::Zero.to_parity(), Parity::Even.into());
    assert_eq!(WiderSet::ALL.union_(Wider::Pos.into()), Wider::Pos.into());
    assert!(Wider::Pos.type_traps(Parity::Even, true) && !WiderSet::ALL.type_traps(ParitySet::ALL, false));
    assert_eq!(Wider::Zero.is_multiple(Parity::Odd).definite(), Some(true));
    assert_eq!(WiderSet::ALL.narrow_is_small(false), WiderSet::ALL.without(Wider::Zero));

    assert_eq!([Class::of(-1e-40), Class::of(f32::INFINITY)], [Class::NegSubnormal, Class::PosInfinite]);
    assert_eq!([Whole::of(-128.0), Whole::of(128.0), Whole::of(0.5)], [Whole::Byte, Whole::Other, Whole::Other]);

    assert_eq!((Bag::default(), Bag::of(2, 1)), (Bag::EmptyAbsent, Bag::NonemptyPresent));
    assert_eq!(Bag::EmptyAbsent.add(Item::Tracked), [BagStep::Returns(Bag::NonemptyPresent, true)]);
    assert_eq!(Bag::EmptyAbsent.get(IntSigns::Zero), [BagStep::Throws("IndexOutOfBoundsException")]);
    assert_eq!(Word::of("😀").length(), [WordStep::Returns(Word::of("😀"), IntSigns::Pos)]);
    assert_eq!(Word::of("a\"\n").name(), "IS_a_0022_000A");
    assert_eq!(Row::create(RowInt::of(2)), [RowStep::Returns(Row::of(2), ())]);
}
