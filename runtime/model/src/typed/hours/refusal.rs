//! What is said of hours that cannot be read.

use crate::typed::Problem;

const HOW_TO_WRITE: &str = "write hours as `Mon-Fri 9am-5pm; Sat 10am-2pm` or `Mo-Fr 09:00-17:00`, and put remarks in `hours_note`";

pub(super) fn unreadable(why: impl Into<String>) -> Problem {
    Problem::new(why, HOW_TO_WRITE)
}
