use super::read;

fn printed(text: &str) -> String {
    read(text).unwrap_or_else(|problem| panic!("{text}: {problem:?}")).schedule.to_string()
}

#[test]
fn openstreetmap_syntax_is_read_as_written() {
    for text in [
        "24/7",
        "Mo-Fr 08:00-12:00,13:00-17:30; Sa 09:00-13:00; PH off",
        "Th 11:00-01:30; Fr 17:00+",
        "Mo-Fr 09:00-12:00, Tu 14:00-18:00",
        "Apr-Oct Mo-Fr 09:00-18:00; Dec 24-Jan 02 off; easter -2 days off",
        "2027 Jul 01-2027 Aug 15 Sa[1],Sa[-1] sunrise-(sunset-01:00)",
        "week 01-53/2 We 10:00-12:00 open \"market\" || \"call us\"",
        "Mo-Fr 09:00-17:00; SH Mo-Fr 10:00-14:00; Nov Th[4] off",
    ] {
        assert_eq!(printed(text), text);
    }
}

#[test]
fn a_padded_slip_is_read_as_written_with_a_warning() {
    for text in ["12:00-10:00", "Mo-Fr 08:00-12:00; 13:30-18:00", "Mo-Fr 09:00-17:00, We 09:00-12:00"] {
        let reading = read(text).unwrap();
        assert_eq!((reading.schedule.to_string().as_str(), reading.warnings.len()), (text, 1));
    }
    assert!(read("Fr 11:00-02:00; Sa 22:00-06:00").unwrap().warnings.is_empty());
}
