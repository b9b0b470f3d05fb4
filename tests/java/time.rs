//! Virtual time.

use crate::programs::{check_verdicts, compiled, programs, verify};

#[test]
fn each_program_gets_its_verdict_with_and_without_reductions() {
    check_verdicts("timing");
}

#[test]
fn a_stall_does_not_make_a_long_time_out_short() {
    let sandbox = crate::programs::main(
        "var answer = new java.util.concurrent.CompletableFuture<Integer>();
        new Thread(() -> answer.complete(1)).start();
        answer.orTimeout(8, java.util.concurrent.TimeUnit.SECONDS).join();",
    );
    let shown = sandbox.basl("verify A.java --jobs 1").expect(0).shown();
    assert!(shown.contains("the clock advances"), "{shown}");
}

fn limits() -> crate::sandbox::Sandbox {
    compiled(&Vec::from_iter(programs("timing").into_iter().filter(|(name, _)| name == "Limits")))
}

#[test]
fn every_timed_wait_follows_the_threshold() {
    let sandbox = limits();
    let ways =
        "join wait park latch semaphore lock array linked synchronous task stage exchanger pool";
    for way in ways.split(' ') {
        for (times, verdict) in
            [("4000 5000", "holds"), ("6000 5000", "violated"), ("0 4999", "violated")]
        {
            let report = sandbox.json(&verify("Limits", &format!("-- {way} {times}")));
            assert_eq!(report["verdict"], verdict, "{way} {times}");
            let has_expired = report.to_string().contains("times out after");
            assert_eq!(has_expired, verdict == "violated", "{way} {times}");
        }
    }
    for way in ["latch", "lock", "task"] {
        for (times, verdict) in [("4000 5000", "holds"), ("6000 5000", "violated")] {
            let report =
                sandbox.json(&verify("Limits", &format!("--without models -- {way} {times}")));
            assert_eq!(report["verdict"], verdict, "{way} {times}");
        }
    }
}

#[test]
fn a_flag_moves_the_threshold_or_removes_it() {
    let sandbox = limits();
    for (threshold, limit, status) in [("0.05", 100, 0), ("none", 60_000, 1), ("61", 60_000, 1)] {
        let flags = format!("--time-threshold {threshold} -- latch 10 {limit}");
        sandbox.basl(&verify("Limits", &flags)).expect(status);
    }
    sandbox.basl(&verify("Limits", "--time-threshold soon")).expect(2);
}

#[test]
fn a_saved_time_out_is_not_replayed_while_a_thread_can_move() {
    let program = |step: u32| {
        format!(
            "class A {{ public static void main(String[] args) throws Exception {{
                var done = new java.util.concurrent.Semaphore(0);
                new Thread(() -> done.release({step})).start();
                assert done.tryAcquire(2, 1, java.util.concurrent.TimeUnit.MINUTES);
            }} }}"
        )
    };
    let sandbox = crate::sandbox::Sandbox::with("A.java", program(1));
    sandbox.basl("verify A.java --check assertion --save-trace a.trace").expect(1);
    let replayed = sandbox.json("verify A.java --check assertion --replay a.trace");
    assert_eq!(
        (&replayed["verdict"], &replayed["results"][0]["states"]),
        (&"violated".into(), &0.into())
    );
    sandbox.write("A.java", program(2));
    sandbox.basl("verify A.java --check assertion --replay a.trace").expect(0);
}
