//! The newest message that one receiver trusts from one sender.
//!
//! A check's end is known as it enters the processor's queue, so trust may begin in the future.

/// In place of a message's time, before there is any.
const NONE: i64 = i64::MIN;

#[derive(Clone, Copy)]
pub struct Newest {
    made_ns: i64,
    trusted_ns: i64,
    /// When the message that counts until `trusted_ns` was made.
    earlier_ns: i64,
}

impl Default for Newest {
    fn default() -> Self {
        Self {
            made_ns: NONE,
            trusted_ns: NONE,
            earlier_ns: NONE,
        }
    }
}

impl Newest {
    /// When the newest message was made, and when it is or will be trusted.
    #[inline]
    pub fn latest(&self) -> Option<(i64, i64)> {
        (self.made_ns != NONE).then_some((self.made_ns, self.trusted_ns))
    }

    #[inline]
    pub fn is_older_than(&self, made_ns: i64) -> bool {
        self.made_ns < made_ns
    }

    /// When the message that is trusted at `now_ns` was made.
    pub fn trusted_at(&self, now_ns: i64) -> Option<i64> {
        let made_ns = match self.trusted_ns <= now_ns {
            true => self.made_ns,
            false => self.earlier_ns,
        };
        (made_ns != NONE).then_some(made_ns)
    }

    /// Returns the replaced message if its check has not ended. The caller must give that to
    /// `trust_earlier` once it has.
    #[inline]
    pub fn replace(&mut self, made_ns: i64, trusted_ns: i64, now_ns: i64) -> Option<(i64, i64)> {
        let replaced = (self.made_ns, self.trusted_ns);
        (self.made_ns, self.trusted_ns) = (made_ns, trusted_ns);
        if replaced.1 > now_ns {
            return Some(replaced);
        }
        self.trust_earlier(replaced.0);
        None
    }

    #[inline]
    pub fn trust_earlier(&mut self, made_ns: i64) {
        self.earlier_ns = self.earlier_ns.max(made_ns);
    }
}
