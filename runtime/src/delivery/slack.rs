//! A message to a Slack incoming webhook.

use hyper::Method;
use jiff::Timestamp;
use serde_json::json;
use url::Url;

use super::{Failure, Notice, webhook};
use crate::outbound;

pub(super) async fn send(url: &Url, notice: &Notice, now: Timestamp) -> Result<(), Failure> {
    // With formatting off and `<` escaped, a stranger's text cannot mention a channel or disguise a link.
    let text = text(notice).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let message = json!({ "text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false });
    webhook::post_json(outbound::request(Method::POST, url), message.to_string(), now).await
}

pub(super) fn text(notice: &Notice) -> String {
    // Further lines are indented, so that a value cannot pass for another row.
    let rows = notice.rows.iter().map(|(label, value)| format!("\n{label}: {}", value.replace('\n', "\n    ")));
    std::iter::once(notice.title.clone())
        .chain(rows)
        .chain(notice.link.iter().map(|(label, url)| format!("\n{label}: {url}")))
        .collect()
}
