//! The vector instructions of most x86-64 processors.
#![expect(unsafe_code, reason = "only a test at run time shows that the instructions exist")]

use std::arch::x86_64::{
    __m256i, _mm_cvtsi128_si32, _mm_min_epu8, _mm_minpos_epu16, _mm_srli_epi16, _mm256_add_epi8,
    _mm256_adds_epu8, _mm256_and_si256, _mm256_andnot_si256, _mm256_castsi256_si128,
    _mm256_cmpeq_epi8, _mm256_extracti128_si256, _mm256_max_epu8, _mm256_min_epu8,
    _mm256_movemask_epi8, _mm256_or_si256, _mm256_set1_epi8, _mm256_shuffle_epi8,
    _mm256_srli_epi16,
};
use std::mem::transmute;

use super::simd::{Block, Simd};

/// A value proves that the processor has the instructions that `detect` tests for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
    }

    /// `work` and all that it calls must be `#[inline(always)]`, to be compiled with the instructions.
    #[inline]
    pub(super) fn enable<T>(self, work: impl FnOnce(Self) -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,popcnt")]
        fn enabled<T>(avx2: Avx2, work: impl FnOnce(Avx2) -> T) -> T {
            work(avx2)
        }
        // SAFETY: `self` proves that the processor has these features.
        unsafe { enabled(self, work) }
    }
}

/// Defines methods on blocks by their bodies on registers.
macro_rules! methods {
    ($(fn $name:ident($($block:ident),*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($block: Block),*) -> $output {
            // SAFETY: `self` proves that the processor has AVX2, and any 32 bytes make a vector.
            unsafe {
                $(let $block = transmute::<Block, __m256i>($block);)*
                $body
            }
        }
    )*};
}

#[inline(always)]
fn block(vector: __m256i) -> Block {
    // SAFETY: any 32 bytes make a block.
    unsafe { transmute(vector) }
}

/// The ones in each number below 16, for each half of a register.
const ONES: Block = Block([
    0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4, 0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4,
]);

impl Simd for Avx2 {
    methods! {
        fn and(a, b) -> Block { block(_mm256_and_si256(a, b)) }
        fn and_not(a, b) -> Block { block(_mm256_andnot_si256(b, a)) }
        fn or(a, b) -> Block { block(_mm256_or_si256(a, b)) }
        fn wrapping_add(a, b) -> Block { block(_mm256_add_epi8(a, b)) }
        fn saturating_add(a, b) -> Block { block(_mm256_adds_epu8(a, b)) }
        fn min(a, b) -> Block { block(_mm256_min_epu8(a, b)) }
        fn max(a, b) -> Block { block(_mm256_max_epu8(a, b)) }
        fn equal(a, b) -> Block { block(_mm256_cmpeq_epi8(a, b)) }
        fn top_bits(a) -> u32 { _mm256_movemask_epi8(a).cast_unsigned() }
        fn count_low_ones(a) -> Block {
            block(_mm256_shuffle_epi8(transmute::<Block, __m256i>(ONES), a))
        }
        fn count_ones(a) -> Block {
            let (ones, low) = (transmute::<Block, __m256i>(ONES), _mm256_set1_epi8(15));
            let lower = _mm256_shuffle_epi8(ones, _mm256_and_si256(a, low));
            let upper = _mm256_and_si256(_mm256_srli_epi16::<4>(a), low);
            block(_mm256_add_epi8(lower, _mm256_shuffle_epi8(ones, upper)))
        }
        fn least(a) -> u8 {
            let half = _mm_min_epu8(_mm256_castsi256_si128(a), _mm256_extracti128_si256::<1>(a));
            let pairs = _mm_min_epu8(half, _mm_srli_epi16::<8>(half));
            _mm_cvtsi128_si32(_mm_minpos_epu16(pairs)).to_le_bytes()[0]
        }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Block {
        // SAFETY: `self` proves that the processor has AVX2.
        block(unsafe { _mm256_set1_epi8(byte.cast_signed()) })
    }
}
