//! The server, as a browser meets it.

mod common;

use common::Lab;
use filmfit::examples::ANNEALING;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// Only so that a server that hangs fails its test.
const PATIENCE: Duration = Duration::from_secs(45);

struct Server {
    process: Child,
    host: String,
    token: String,
}

impl Server {
    fn start(command: &mut Command) -> Self {
        let mut process = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut address = String::new();
        BufReader::new(process.stdout.as_mut().unwrap())
            .read_line(&mut address)
            .unwrap();
        let parts: Vec<&str> = address.split('/').collect();
        Self {
            process,
            host: parts[2].to_owned(),
            token: parts[3].to_owned(),
        }
    }

    /// Announces the example table, and sends the first `sent` bytes of it.
    fn begin_upload(&self, sent: usize) -> TcpStream {
        let Self { host, token, .. } = self;
        let length = ANNEALING.csv.len();
        let mut stream = TcpStream::connect(host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        write!(
            stream,
            "POST /{token}/api/file?name=a.csv HTTP/1.1\r\nHost: {host}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n"
        )
        .unwrap();
        stream.write_all(&ANNEALING.csv.as_bytes()[..sent]).unwrap();
        stream
    }

    #[track_caller]
    fn opens_a_table(&self) {
        let mut answer = String::new();
        self.begin_upload(ANNEALING.csv.len())
            .read_to_string(&mut answer)
            .unwrap();
        assert!(
            answer.starts_with("HTTP/1.1 200") && answer.ends_with("{}"),
            "{answer}"
        );
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

#[test]
fn one_thread_is_enough() {
    let lab = Lab::new();
    Server::start(&mut lab.command("serve --no-open --threads 1")).opens_a_table();
}

#[test]
fn uploads_that_stall_block_no_other() {
    let lab = Lab::new();
    let server = Server::start(&mut lab.command("serve --no-open"));
    let _stalled: Vec<TcpStream> = (0..10).map(|_| server.begin_upload(20)).collect();
    server.opens_a_table();
}

#[cfg(target_os = "linux")]
#[test]
fn the_launch_file_is_private_and_where_a_snap_can_read_it() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};
    let lab = Lab::new();
    fs::create_dir(lab.path("home")).unwrap();
    symlink("/bin/true", lab.path("xdg-open")).unwrap();
    let server = Server::start(
        lab.command("serve")
            .env("HOME", lab.path("home"))
            .env("PATH", lab.path("")),
    );
    server.opens_a_table();
    let file = fs::read_dir(lab.path("home"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    assert!(file.file_name().to_string_lossy().starts_with("filmfit-"));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(
        fs::read_to_string(file.path())
            .unwrap()
            .contains(&server.token)
    );
}
