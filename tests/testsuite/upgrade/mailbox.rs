//! Just enough of an SMTP server to see which mails go out.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

pub(super) struct Mailbox {
    pub(super) url: String,
    mails: Arc<Mutex<Vec<String>>>,
}

impl Mailbox {
    pub(super) fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mailbox = Self {
            url: format!("smtp://{}", listener.local_addr().unwrap()),
            mails: Arc::default(),
        };
        let mails = Arc::clone(&mailbox.mails);
        std::thread::spawn(move || {
            listener
                .incoming()
                .flatten()
                .for_each(|stream| _ = talk(&stream, &mails))
        });
        mailbox
    }

    pub(super) fn mails_to(&self, address: &str) -> Vec<String> {
        let (mails, header) = (self.mails.lock().unwrap(), format!("To: {address}"));
        let is_to = |mail: &&String| mail.lines().any(|line| line == header);
        mails.iter().filter(is_to).cloned().collect()
    }

    /// The recipient of the mail whose `Message-ID` has that delivery's id.
    pub(super) fn recipient_of(&self, id: &str) -> Option<String> {
        let mails = self.mails.lock().unwrap();
        let mail = mails
            .iter()
            .find(|mail| mail.contains(&format!("<{id}@")))?;
        mail.lines()
            .find_map(|line| line.strip_prefix("To: "))
            .map(String::from)
    }
}

fn talk(mut stream: &TcpStream, mails: &Mutex<Vec<String>>) -> std::io::Result<()> {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    stream.write_all(b"220 Ready\r\n")?;
    while let Some(command) = lines.next() {
        if command == "DATA" {
            stream.write_all(b"354 Go on\r\n")?;
            let mail: Vec<String> = lines.by_ref().take_while(|line| line != ".").collect();
            mails.lock().unwrap().push(mail.join("\n"));
        }
        stream.write_all(b"250 OK\r\n")?;
    }
    Ok(())
}
