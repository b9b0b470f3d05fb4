//! Compares two ways to pour one tank into another, with an abstraction from a small library.

include!(concat!(env!("OUT_DIR"), "/tank.rs"));

fn main() {
    let valid = TankSet::ALL.without(Tank::Invalid);
    println!("a + b is in {}", valid + valid);
    println!("fill(a, b) is in {}", valid.fill(valid));
    println!("a full tank reads as {}", Tank::Full.to_reading());
}
