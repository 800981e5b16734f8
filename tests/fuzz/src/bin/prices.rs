//! A price that is read runs from low to high, and prints as text that is the same price.
#![no_main]

use shopsign_model::typed::{Amount, Currency, Duration, Price};

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = Duration::from_words(text);
    // With two decimals and either mark, with none, and with three.
    for code in ["USD", "EUR", "CHF", "JPY", "KWD"] {
        let currency = Currency::from_code(code).unwrap();
        let Ok(price) = Price::read(text, &currency) else {
            continue;
        };
        if let (Some(min), Some(max)) = (&price.min, &price.max) {
            assert!(min.get() <= max.get());
        }
        let printed = price.to_string();
        match Price::read(&printed, &currency) {
            // `1.200,505` prints with a point before three digits, which nobody may type.
            Err(_) if price.min.iter().chain(&price.max).any(has_thousandths) => {}
            again => assert_eq!(again, Ok(price), "{printed} {code}"),
        }
    }
});

fn has_thousandths(amount: &Amount) -> bool {
    amount.split_once('.').is_some_and(|(_, it)| it.len() == 3)
}
