// DEBUG: temporary.
pub fn level() -> u32 {
    static LEVEL: std::sync::OnceLock<u32> = std::sync::OnceLock::new();
    *LEVEL.get_or_init(|| std::env::var("BASL_DEBUG").ok().and_then(|v| v.parse().ok()).unwrap_or(0))
}
pub fn say(at: u32, text: impl FnOnce() -> String) {
    static START: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();
    if level() >= at && (level() < 5 || at == 1) {
        eprintln!("[{:.3}] {}", START.get_or_init(std::time::Instant::now).elapsed().as_secs_f64(), text());
    }
}
