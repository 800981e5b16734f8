//! Rate limits, by the generic cell rate algorithm.
//!
//! It is written out because a write is checked against two limits at once, and must spend neither unless both allow
//! it and a new lead results.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::net::IpAddr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;

use crate::limits::{self, Rate};

/// About 4 MiB for each limit.
const MOST_KEYS: usize = 100_000;

/// A client's address, with IPv6 cut to its /64, since one subscriber has all of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClientAddress(IpAddr);

impl From<IpAddr> for ClientAddress {
    fn from(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(v6) => IpAddr::V6((v6.to_bits() >> 64 << 64).into()),
            v4 => v4,
        })
    }
}

/// How many seconds a refused caller should wait.
pub(crate) struct Wait(pub(crate) u64);

/// Every rate limit of one runtime. The default has them all off.
#[derive(Default)]
pub struct RateLimiter(Option<Mutex<Limits>>);

struct Limits {
    calls: Limit,
    client_writes: Limit,
    business_writes: Limit,
    wrong_keys: Limit,
}

impl RateLimiter {
    /// With the limits in [`limits`].
    pub fn on() -> Self {
        Self(Some(Mutex::new(Limits {
            calls: Limit::new(limits::CALLS),
            client_writes: Limit::new(limits::CLIENT_WRITES),
            business_writes: Limit::new(limits::BUSINESS_WRITES),
            wrong_keys: Limit::new(limits::WRONG_KEYS),
        })))
    }

    pub(crate) fn is_on(&self) -> bool {
        self.0.is_some()
    }

    fn limits(&self) -> Option<MutexGuard<'_, Limits>> {
        self.0.as_ref().map(|limits| limits.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Counts one call of any kind.
    pub(crate) fn call(&self, client: ClientAddress, now: impl FnOnce() -> Timestamp) -> Result<(), Wait> {
        self.limits().map_or(Ok(()), |mut limits| limits.calls.take(client, now()))
    }

    /// Counts one call with a missing or wrong key.
    pub(crate) fn wrong_key(&self, client: ClientAddress, now: Timestamp) -> Result<(), Wait> {
        self.limits().map_or(Ok(()), |mut limits| limits.wrong_keys.take(client, now))
    }

    /// Counts one new lead.
    pub(crate) fn write(&self, business: &str, client: ClientAddress, now: Timestamp) -> Result<(), Wait> {
        let Some(mut limits) = self.limits() else { return Ok(()) };
        limits.client_writes.take((business, client), now)?;
        limits.business_writes.take(business, now).inspect_err(|_| limits.client_writes.give_back((business, client)))
    }

    /// Undoes [`RateLimiter::write`] when no lead came of it.
    pub(crate) fn cancel_write(&self, business: &str, client: ClientAddress) {
        if let Some(mut limits) = self.limits() {
            limits.client_writes.give_back((business, client));
            limits.business_writes.give_back(business);
        }
    }
}

struct Limit {
    rate: Rate,
    hasher: RandomState,
    /// For each key, the millisecond at which its allowance will be whole again.
    whole_at: HashMap<u64, i64>,
}

impl Limit {
    fn new(rate: Rate) -> Self {
        Self { rate, hasher: RandomState::new(), whole_at: HashMap::new() }
    }

    fn take(&mut self, key: impl Hash, now: Timestamp) -> Result<(), Wait> {
        let now = now.as_millisecond();
        if self.whole_at.len() >= MOST_KEYS {
            self.forget_the_quieter_half();
        }
        let whole_at = self.whole_at.entry(self.hasher.hash_one(key)).or_insert(now);
        let next = now.max(*whole_at) + self.rate.millis_each;
        let too_early_by = next - now - self.rate.burst * self.rate.millis_each;
        if too_early_by > 0 {
            return Err(Wait(too_early_by.unsigned_abs().div_ceil(1000)));
        }
        *whole_at = next;
        Ok(())
    }

    fn give_back(&mut self, key: impl Hash) {
        self.whole_at.entry(self.hasher.hash_one(key)).and_modify(|whole_at| *whole_at -= self.rate.millis_each);
    }

    fn forget_the_quieter_half(&mut self) {
        let mut times: Vec<i64> = self.whole_at.values().copied().collect();
        let median = *times.select_nth_unstable(MOST_KEYS / 2).1;
        self.whole_at.retain(|_, whole_at| *whole_at > median);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(number: u32) -> ClientAddress {
        IpAddr::V4(number.into()).into()
    }

    #[test]
    fn an_allowance_comes_back_when_the_caller_was_told() {
        let (limiter, start) = (RateLimiter::on(), Timestamp::UNIX_EPOCH);
        let allowed = (0..100).take_while(|_| limiter.write("ace", client(1), start).is_ok()).count();
        assert_eq!(allowed as i64, limits::CLIENT_WRITES.burst);
        let Err(Wait(seconds)) = limiter.write("ace", client(1), start) else { panic!("allowed") };
        let at = |seconds: u64| Timestamp::from_second(seconds as i64).unwrap();
        assert!(limiter.write("ace", client(1), at(seconds - 1)).is_err());
        assert!(limiter.write("ace", client(1), at(seconds)).is_ok());
    }

    #[test]
    fn many_addresses_neither_grow_the_limiter_nor_free_a_noisy_one() {
        let mut limit = Limit::new(limits::CLIENT_WRITES);
        while limit.take(client(0), Timestamp::UNIX_EPOCH).is_ok() {}
        for number in 1..3 * MOST_KEYS as u32 {
            assert!(limit.take(client(number), Timestamp::UNIX_EPOCH).is_ok() && limit.whole_at.len() <= MOST_KEYS);
        }
        assert!(limit.take(client(0), Timestamp::UNIX_EPOCH).is_err());
    }
}
