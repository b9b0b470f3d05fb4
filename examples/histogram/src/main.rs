//! Bounds the latency of two requests, with an abstraction that the crate `buckets` publishes.

include!(concat!(env!("OUT_DIR"), "/latency.rs"));

fn main() {
    let [first, second] = [40, 170].map(|milliseconds| Latency::of(milliseconds).to_set());
    println!("in turn: {}", first + second);
    println!("at once: {}", first.max(second));
}
