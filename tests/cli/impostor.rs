//! A worker that a test steers, on the real wire.

use eciton_proto::answer::Result as Reply;
use eciton_proto::from_worker::Message;
use eciton_proto::lease::Grain;
use eciton_proto::{Answer, FromWorker, Hello, PROTOCOL, ToWorker, Token, to_worker};
use eciton_runs::NUMERICS;
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{Status, Streaming};

use crate::harness::{Lab, TOKEN};

/// The token that a coordinator has made in a lab.
pub fn token(lab: &Lab) -> Token {
    Token::new(&lab.read(TOKEN)).unwrap()
}

pub struct Impostor {
    outbox: mpsc::UnboundedSender<FromWorker>,
    inbound: Streaming<ToWorker>,
}

impl Impostor {
    /// Joins with one thread.
    pub async fn join(url: &str, token: Token, numerics: u32) -> Result<Self, Status> {
        let channel = eciton_proto::endpoint(url, None).unwrap().connect().await.unwrap();
        let (outbox, outbound) = mpsc::unbounded_channel();
        let (name, version) = ("impostor".into(), "9.9".into());
        let hello = Hello { protocol: PROTOCOL, numerics, threads: 1, name, version, ..Hello::default() };
        outbox.send(FromWorker { message: Some(Message::Hello(hello)) }).unwrap();
        let mut client = eciton_proto::client(channel, Some(&token));
        let mut inbound = client.work(UnboundedReceiverStream::new(outbound)).await?.into_inner();
        inbound.message().await?;
        Ok(Self { outbox, inbound })
    }

    /// The next lease's number and work; `None` at the end.
    pub async fn lease(&mut self) -> Option<(u64, Grain)> {
        loop {
            match self.inbound.message().await.ok()??.message? {
                to_worker::Message::Lease(lease) => return Some((lease.number, lease.grain?)),
                to_worker::Message::Finished(_) => return None,
                _ => {}
            }
        }
    }

    /// It reports no CPU time.
    pub fn answer(&self, lease: u64, reply: Reply) {
        let answer = Answer { lease, cpu_seconds: 0.0, result: Some(reply) };
        let _ = self.outbox.send(FromWorker { message: Some(Message::Answer(answer)) });
    }

    /// Answers every lease at once, with what `reply` gives, for as long as the coordinator is there.
    pub fn spawn(url: String, token: Token, reply: fn(&Grain) -> Reply) {
        #[tokio::main]
        async fn work(url: String, token: Token, reply: fn(&Grain) -> Reply) {
            let mut impostor = Impostor::join(&url, token, NUMERICS).await.unwrap();
            while let Some((lease, grain)) = impostor.lease().await {
                impostor.answer(lease, reply(&grain));
            }
        }
        std::thread::spawn(move || work(url, token, reply));
    }
}
