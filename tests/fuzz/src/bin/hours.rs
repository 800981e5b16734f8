//! Hours that are read print as text that has the same meaning, and can be asked about.
#![no_main]

use shopsign_model::typed::hours::read;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(reading) = read(text) else { return };
    let printed = reading.schedule.to_string();
    // Printed in full, a long text can pass the limit.
    if printed.len() <= 2_000 {
        let again = read(&printed).map(|again| again.schedule);
        assert_eq!(again.as_ref(), Ok(&reading.schedule), "{printed}");
    }
    shopsign_fuzz::publish_and_ask(reading.schedule);
});
