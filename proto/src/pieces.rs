//! Messages of any length, over a transport that limits it.

use prost::{DecodeError, Message};

use crate::messages::{FromWorker, Piece, ToWorker, from_worker, to_worker};
use crate::transport::CHUNK_BYTES;

impl From<Piece> for FromWorker {
    fn from(piece: Piece) -> Self {
        Self { message: Some(from_worker::Message::Piece(piece)) }
    }
}

impl From<Piece> for ToWorker {
    fn from(piece: Piece) -> Self {
        Self { message: Some(to_worker::Message::Piece(piece)) }
    }
}

/// A short message as it is, and a long one as pieces.
pub fn in_pieces<M: Message + From<Piece>>(message: M) -> impl Iterator<Item = M> {
    let (whole, bytes) = if message.encoded_len() <= CHUNK_BYTES {
        (Some(message), Vec::new())
    } else {
        (None, message.encode_to_vec())
    };
    let starts = (0..bytes.len()).step_by(CHUNK_BYTES);
    whole.into_iter().chain(starts.map(move |start| {
        let end = bytes.len().min(start + CHUNK_BYTES);
        Piece { bytes: bytes[start..end].to_vec(), last: end == bytes.len() }.into()
    }))
}

/// The pieces of a message so far.
#[derive(Default)]
pub struct Assembly(Vec<u8>);

impl Assembly {
    /// The message, with its last piece.
    pub fn add<M: Message + Default>(&mut self, piece: &Piece) -> Result<Option<M>, DecodeError> {
        self.0.extend_from_slice(&piece.bytes);
        piece.last.then(|| M::decode(&*std::mem::take(&mut self.0))).transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Answer, answer};

    #[test]
    fn a_long_message_goes_in_bounded_pieces_and_arrives_whole() {
        let mut assembly = Assembly::default();
        for length in [CHUNK_BYTES, 3 * CHUNK_BYTES + 7] {
            let result = Some(answer::Result::Part((0..length).map(|at| (at % 251) as u8).collect()));
            let sent =
                FromWorker { message: Some(from_worker::Message::Answer(Answer { result, ..Answer::default() })) };
            let arrive = |message: FromWorker| {
                let Some(from_worker::Message::Piece(piece)) = message.message else { panic!("it went whole") };
                assert!(piece.bytes.len() <= CHUNK_BYTES);
                assembly.add::<FromWorker>(&piece).unwrap()
            };
            assert!(in_pieces(sent.clone()).filter_map(arrive).eq([sent]));
        }
    }
}
