use std::collections::BTreeSet;

const SUM: SignsSet = Signs::of(1).add(Signs::of(i32::MAX));
const NARROWED: (SignsSet, SignsSet) = SignsSet::ALL.narrow_lt(Signs::Zero.to_set(), true);

fn plain(set: SignsSet) -> BTreeSet<Signs> {
    Signs::ALL.into_iter().filter(|&token| set.contains(token)).collect()
}

fn main() {
    assert_eq!(format!("{SUM} {SUM:?}"), "{NEG, POS} {Neg, Pos}");
    assert_eq!(NARROWED, (Signs::Neg.into(), Signs::Zero.into()));
    assert_eq!((Signs::default(), Signs::Zero.is_one_to_one()), (Signs::Zero, true));
    assert_eq!((-Signs::Pos, !Signs::Zero), (Signs::Neg.into(), Signs::Neg.into()));
    assert_eq!(Signs::TABLE.operations.len(), 19);

    let subset = |bits: u8| Signs::ALL.into_iter().filter(|&t| bits >> t as u8 & 1 == 1).collect();
    let sets: Vec<SignsSet> = (0..8).map(subset).collect();
    for (&a, &b) in sets.iter().flat_map(|a| sets.iter().map(move |b| (a, b))) {
        let (x, y) = (plain(a), plain(b));
        assert_eq!((a.len(), a.is_empty(), a.first()), (x.len(), x.is_empty(), x.first().copied()));
        assert_eq!(plain(a.union(b)), &x | &y);
        assert_eq!(plain(a.intersection(b)), &x & &y);
        assert_eq!(plain(a.difference(b)), &x - &y);
        assert_eq!(plain(a.symmetric_difference(b)), &x ^ &y);
        assert_eq!(a.complement(), SignsSet::ALL.difference(a));
        assert_eq!((a.is_subset(b), a.is_disjoint(b)), (x.is_subset(&y), x.is_disjoint(&y)));

        let pairs = || a.iter().flat_map(|a| b.iter().map(move |b| (a, b)));
        assert_eq!(a / b, pairs().flat_map(|(a, b)| a / b).collect());
        assert_eq!(a.add_no_overflow(b), pairs().flat_map(|(a, b)| a.add_no_overflow(b)).collect());
        assert_eq!(a.div_traps(b), !a.is_empty() && b.contains(Signs::Zero));

        let values = |set: SignsSet| (-2..=2).filter(move |&n| set.contains(Signs::of(n)));
        for outcome in [true, false] {
            let pairs = values(a).flat_map(|m| values(b).map(move |n| (m, n)));
            let left = pairs.filter(|(m, n)| (m < n) == outcome);
            let narrowed: (SignsSet, SignsSet) = left.map(|(m, n)| (Signs::of(m), Signs::of(n))).unzip();
            assert_eq!(a.narrow_lt(b, outcome), narrowed);
            let (left, _) = narrowed;
            assert_eq!(a.test_lt(b).can_be(outcome), !left.is_empty());
        }
    }
}
