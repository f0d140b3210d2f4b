//! ECDSA on P-256 with SHA-256, from AWS-LC, with the `rfc6979` crate's nonces.
//!
//! A run spends most of its time here, and AWS-LC's safe wrapper cannot sign repeatably.

use std::ptr::{NonNull, null_mut};

use aws_lc_sys as lc;
use sha2::{Digest, Sha256};

const SCALAR_BYTES: usize = 32;
pub type Scalar = [u8; SCALAR_BYTES];
/// r, then s.
pub type Signature = [u8; 2 * SCALAR_BYTES];

/// SEC 1's compressed form.
pub type Point = [u8; 1 + SCALAR_BYTES];

/// SEC 2, 2.4.2.
const ORDER: Scalar = [
    0xff, 0xff, 0xff, 0xff, 0x00, 0x00, 0x00, 0x00, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff,
    0xbc, 0xe6, 0xfa, 0xad, 0xa7, 0x17, 0x9e, 0x84, 0xf3, 0xb9, 0xca, 0xc2, 0xfc, 0x63, 0x25, 0x51,
];
/// SEC 1, 2.3.3.
const EVEN_Y: u8 = 2;

/// One of AWS-LC's objects, and the function that frees it.
struct Owned<T>(NonNull<T>, unsafe extern "C" fn(*mut T));

impl<T> Owned<T> {
    fn new(pointer: *mut T, free: unsafe extern "C" fn(*mut T)) -> Option<Self> {
        Some(Self(NonNull::new(pointer)?, free))
    }

    fn get(&self) -> *mut T {
        self.0.as_ptr()
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: nothing else owns the object.
        unsafe { self.1(self.get()) }
    }
}

// SAFETY: a key does not change once it is made, and AWS-LC lets threads share such a key.
unsafe impl Send for Owned<lc::EC_KEY> {}
unsafe impl Sync for Owned<lc::EC_KEY> {}

fn succeeded(status: i32) -> Option<()> {
    if status != 1 {
        // SAFETY: this only empties the thread's own list of errors.
        unsafe { lc::ERR_clear_error() };
    }
    (status == 1).then_some(())
}

fn empty_key() -> Option<Owned<lc::EC_KEY>> {
    // SAFETY: neither call takes a pointer.
    let key = unsafe {
        lc::CRYPTO_library_init();
        lc::EC_KEY_new_by_curve_name(lc::NID_X9_62_prime256v1)
    };
    Owned::new(key, lc::EC_KEY_free)
}

fn empty_point(key: &Owned<lc::EC_KEY>) -> Option<(*const lc::EC_GROUP, Owned<lc::EC_POINT>)> {
    // SAFETY: the key is live, and its group is a static one.
    let group = unsafe { lc::EC_KEY_get0_group(key.get()) };
    let point = unsafe { lc::EC_POINT_new(group) };
    Some((group, Owned::new(point, lc::EC_POINT_free)?))
}

fn number(bytes: &[u8]) -> Option<Owned<lc::BIGNUM>> {
    // SAFETY: the pointer and length are a slice's.
    let number = unsafe { lc::BN_bin2bn(bytes.as_ptr(), bytes.len(), null_mut()) };
    Owned::new(number, lc::BN_free)
}

/// None unless `encoded` is a point of the curve, in one of SEC 1's forms.
fn read_point(key: &Owned<lc::EC_KEY>, encoded: &[u8]) -> Option<Owned<lc::EC_POINT>> {
    let (group, point) = empty_point(key)?;
    let (start, length) = (encoded.as_ptr(), encoded.len());
    // SAFETY: the group and the point are live, and the pointer and length are a slice's.
    succeeded(unsafe { lc::EC_POINT_oct2point(group, point.get(), start, length, null_mut()) })?;
    Some(point)
}

/// None for the point at infinity.
fn compressed(key: &Owned<lc::EC_KEY>, point: &Owned<lc::EC_POINT>) -> Option<Point> {
    let form = lc::point_conversion_form_t::POINT_CONVERSION_COMPRESSED;
    let mut encoded = [0; 1 + SCALAR_BYTES];
    let (start, room) = (encoded.as_mut_ptr(), encoded.len());
    // SAFETY: every object is live, and `encoded` has the stated length.
    let written = unsafe {
        let group = lc::EC_KEY_get0_group(key.get());
        lc::EC_POINT_point2oct(group, point.get(), form, start, room, null_mut())
    };
    succeeded((written == encoded.len()).into()).map(|()| encoded)
}

/// `factor` times `point`, plus `addend`. None if either is no point, or the sum is at infinity.
pub fn multiply_and_add(factor: Scalar, point: &[u8], addend: &[u8]) -> Option<Point> {
    let (key, factor) = (empty_key()?, number(&reduced(factor)?)?);
    let (point, addend) = (read_point(&key, point)?, read_point(&key, addend)?);
    let (group, sum) = empty_point(&key)?;
    // SAFETY: every object is live, and AWS-LC lets a sum overwrite one of its terms.
    unsafe {
        let (total, no_scalar) = (sum.get(), std::ptr::null());
        succeeded(lc::EC_POINT_mul(
            group,
            total,
            no_scalar,
            point.get(),
            factor.get(),
            null_mut(),
        ))?;
        succeeded(lc::EC_POINT_add(
            group,
            total,
            total,
            addend.get(),
            null_mut(),
        ))?;
    }
    compressed(&key, &sum)
}

/// RFC 6979's `bits2octets`. It changes about one digest in 2^32.
fn reduced(digest: Scalar) -> Option<Scalar> {
    if digest < ORDER {
        return Some(digest);
    }
    let (value, order, mut rest) = (number(&digest)?, number(&ORDER)?, Scalar::default());
    // SAFETY: both numbers are live, and `rest` has the stated length.
    unsafe {
        succeeded(lc::BN_sub(value.get(), value.get(), order.get()))?;
        succeeded(lc::BN_bn2bin_padded(
            rest.as_mut_ptr(),
            rest.len(),
            value.get(),
        ))?;
    }
    Some(rest)
}

pub struct SigningKey {
    secret: Scalar,
    key: Owned<lc::EC_KEY>,
}

impl SigningKey {
    /// None unless `secret` is from 1 to the order less 1.
    pub fn new(secret: Scalar) -> Option<Self> {
        let (key, scalar) = (empty_key()?, number(&secret)?);
        // SAFETY: both are live, and the key copies the scalar.
        succeeded(unsafe { lc::EC_KEY_set_private_key(key.get(), scalar.get()) })?;
        (secret != Scalar::default()).then_some(Self { secret, key })
    }

    /// The public point's x, and whether its y is odd.
    pub fn public_point(&self) -> Option<(Scalar, bool)> {
        let (group, point) = empty_point(&self.key)?;
        // SAFETY: every object is live.
        unsafe {
            let scalar = lc::EC_KEY_get0_private_key(self.key.get());
            let (no_point, no_scalar) = (std::ptr::null(), std::ptr::null());
            succeeded(lc::EC_POINT_mul(
                group,
                point.get(),
                scalar,
                no_point,
                no_scalar,
                null_mut(),
            ))?;
        }
        let [parity, x @ ..] = compressed(&self.key, &point)?;
        Some((x, parity != EVEN_Y))
    }

    pub fn sign(&self, message: &[u8]) -> Option<Signature> {
        let digest = reduced(Sha256::digest(message).into())?;
        let (secret, order) = (self.secret.into(), ORDER.into());
        let nonce = rfc6979::generate_k::<Sha256, _>(&secret, &order, &digest.into(), &[]);
        let mut signature = [0; 2 * SCALAR_BYTES];
        // SAFETY: every object is live, and each pointer comes with its buffer's length.
        unsafe {
            // The name warns against nonces that repeat or can be guessed. RFC 6979's do neither.
            let signed = lc::ECDSA_sign_with_nonce_and_leak_private_key_for_testing(
                digest.as_ptr(),
                digest.len(),
                self.key.get(),
                nonce.as_ptr(),
                nonce.len(),
            );
            let signed = Owned::new(signed, lc::ECDSA_SIG_free)?;
            let parts = [lc::ECDSA_SIG_get0_r, lc::ECDSA_SIG_get0_s].map(|part| part(signed.get()));
            for (half, part) in signature.chunks_exact_mut(SCALAR_BYTES).zip(parts) {
                succeeded(lc::BN_bn2bin_padded(half.as_mut_ptr(), half.len(), part))?;
            }
        }
        Some(signature)
    }
}

pub struct VerifyingKey(Owned<lc::EC_KEY>);

impl VerifyingKey {
    /// The point with this x and an even y, if the curve has one.
    pub fn new(x: Scalar) -> Option<Self> {
        let key = empty_key()?;
        let point = read_point(&key, &[&[EVEN_Y][..], &x].concat())?;
        // SAFETY: both are live, and the key copies the point.
        succeeded(unsafe { lc::EC_KEY_set_public_key(key.get(), point.get()) })?;
        Some(Self(key))
    }

    pub fn verify(&self, message: &[u8], signature: &[u8]) -> bool {
        signature.len() == size_of::<Signature>() && self.check(message, signature).is_some()
    }

    fn check(&self, message: &[u8], signature: &[u8]) -> Option<()> {
        let digest = Sha256::digest(message);
        let (r, s) = signature.split_at(SCALAR_BYTES);
        let (r, s) = (number(r)?, number(s)?);
        // SAFETY: every object is live. `parsed` takes r and s over, so they are not freed here.
        unsafe {
            let parsed = Owned::new(lc::ECDSA_SIG_new(), lc::ECDSA_SIG_free)?;
            succeeded(lc::ECDSA_SIG_set0(parsed.get(), r.get(), s.get()))?;
            std::mem::forget((r, s));
            let (start, length) = (digest.as_ptr(), digest.len());
            succeeded(lc::ECDSA_do_verify(
                start,
                length,
                parsed.get(),
                self.0.get(),
            ))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digest_past_the_order_is_reduced() {
        let (mut past, mut five) = (ORDER, Scalar::default());
        past[31] += 5;
        five[31] = 5;
        assert_eq!([reduced(past), reduced(five)], [Some(five); 2]);
    }

    #[test]
    fn a_secret_outside_the_group_is_refused() {
        assert!(SigningKey::new(ORDER).is_none() && SigningKey::new([0; 32]).is_none());
    }
}
