//! States and actions whose type is hidden.
//!
//! A state need not be `'static`, so `Any` cannot give it back. Instead each box carries the number
//! of the [`Codec`] that made it, and that number fixes its type.

use std::any::Any;
use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A state of a [`DynProblem`](super::DynProblem).
#[derive(Clone, PartialEq)]
pub struct DynState<'a>(Boxed<'a>);

/// An action of a [`DynProblem`](super::DynProblem).
#[derive(Clone, PartialEq)]
pub struct DynAction<'a>(Boxed<'a>);

impl DynState<'_> {
    /// The problem's own state, if it is a `T`.
    #[must_use]
    pub fn downcast_ref<T: Any>(&self) -> Option<&T> {
        self.0.value.as_any()?.downcast_ref()
    }
}

impl DynAction<'_> {
    /// The problem's own action, if it is a `T`.
    #[must_use]
    pub fn downcast_ref<T: Any>(&self) -> Option<&T> {
        self.0.value.as_any()?.downcast_ref()
    }
}

impl Eq for DynState<'_> {}

impl Hash for DynState<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0.value.hash());
    }
}

impl Debug for DynState<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.value.show(f)
    }
}

impl Debug for DynAction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.value.show(f)
    }
}

struct Boxed<'a> {
    /// All boxes of one brand hold one type.
    brand: u64,
    value: Box<dyn Value<'a> + 'a>,
}

impl Clone for Boxed<'_> {
    fn clone(&self) -> Self {
        Self { brand: self.brand, value: self.value.duplicate() }
    }
}

impl PartialEq for Boxed<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.brand == other.brand && self.value.equals(self.brand, other)
    }
}

#[expect(unsafe_code, reason = "`Any` cannot downcast to a type that borrows")]
impl Boxed<'_> {
    /// # Safety
    ///
    /// The boxes of this brand hold a `T`, in a transparent wrapper.
    #[inline]
    unsafe fn get<T>(&self, brand: u64) -> &T {
        assert!(self.brand == brand, "this state or action belongs to another problem");
        // SAFETY: the box has the brand.
        unsafe { &*(&raw const *self.value).cast() }
    }

    /// # Safety
    ///
    /// As for [`get`](Self::get).
    #[inline]
    unsafe fn get_mut<T>(&mut self, brand: u64) -> &mut T {
        assert!(self.brand == brand, "this state or action belongs to another problem");
        // SAFETY: the box has the brand.
        unsafe { &mut *(&raw mut *self.value).cast() }
    }
}

trait Value<'a>: Send + Sync {
    fn duplicate(&self) -> Box<dyn Value<'a> + 'a>;
    /// `brand` is that of this value's own box.
    fn equals(&self, brand: u64, other: &Boxed<'a>) -> bool;
    fn hash(&self) -> u64;
    fn as_any(&self) -> Option<&dyn Any>;
    fn show(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;
}

/// What else is known of a hidden type.
pub(crate) trait Reflect<T>: 'static {
    fn as_any(value: &T) -> Option<&dyn Any>;
    fn show(value: &T, f: &mut fmt::Formatter<'_>) -> fmt::Result;
}

/// Nothing: for the library's own use, where any problem must be accepted.
pub(crate) enum Opaque {}

/// That it is `Any` and `Debug`.
pub(super) enum Inspectable {}

impl<T> Reflect<T> for Opaque {
    fn as_any(_: &T) -> Option<&dyn Any> {
        None
    }

    fn show(_: &T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("_")
    }
}

impl<T: Any + Debug> Reflect<T> for Inspectable {
    fn as_any(value: &T) -> Option<&dyn Any> {
        Some(value)
    }

    fn show(value: &T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        value.fmt(f)
    }
}

macro_rules! wrapper {
    ($name:ident, $hash:expr $(, $bound:ident)?) => {
        #[repr(transparent)]
        struct $name<T, R>(T, PhantomData<fn() -> R>);

        impl<'a, T, R> Value<'a> for $name<T, R>
        where
            T: Clone + PartialEq $(+ $bound)? + Send + Sync + 'a,
            R: Reflect<T>,
        {
            fn duplicate(&self) -> Box<dyn Value<'a> + 'a> {
                Box::new(Self(self.0.clone(), PhantomData))
            }

            #[expect(unsafe_code, reason = "see `Boxed`")]
            fn equals(&self, brand: u64, other: &Boxed<'a>) -> bool {
                // SAFETY: this value is a `T`, and has the brand.
                self.0 == *unsafe { other.get::<T>(brand) }
            }

            fn hash(&self) -> u64 {
                $hash(&self.0)
            }

            fn as_any(&self) -> Option<&dyn Any> {
                R::as_any(&self.0)
            }

            fn show(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                R::show(&self.0, f)
            }
        }
    };
}

wrapper!(HeldState, hash, Hash);
wrapper!(HeldAction, |_| 0);

/// A state's hash, the same on every run.
#[inline]
pub(crate) fn hash<S: Hash>(state: &S) -> u64 {
    std::hash::BuildHasher::hash_one(&foldhash::fast::FixedState::default(), state)
}

/// Boxes one problem's states and actions, and gives them back. It panics on any other's.
pub(crate) struct Codec<S, A, R = Opaque> {
    /// That of its states; the next is that of its actions.
    brand: u64,
    /// Invariant, so that a brand stands for exactly one type, lifetimes included.
    types: Invariant<(S, A, R)>,
}

type Invariant<T> = PhantomData<fn(T) -> T>;

impl<S, A, R> Clone for Codec<S, A, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, A, R> Copy for Codec<S, A, R> {}

#[expect(unsafe_code, reason = "see `Boxed`")]
impl<S, A, R> Codec<S, A, R>
where
    S: Clone + Eq + Hash + Send + Sync,
    A: Clone + PartialEq + Send + Sync,
    R: Reflect<S> + Reflect<A>,
{
    pub(crate) fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { brand: NEXT.fetch_add(2, Relaxed), types: PhantomData }
    }

    pub(crate) fn box_state<'a>(self, state: S) -> DynState<'a>
    where
        S: 'a,
    {
        let value = Box::new(HeldState::<S, R>(state, PhantomData));
        DynState(Boxed { brand: self.brand, value })
    }

    pub(crate) fn box_action<'a>(self, action: A) -> DynAction<'a>
    where
        A: 'a,
    {
        let value = Box::new(HeldAction::<A, R>(action, PhantomData));
        DynAction(Boxed { brand: self.brand + 1, value })
    }

    #[inline]
    pub(crate) fn state<'s>(self, state: &'s DynState<'_>) -> &'s S {
        // SAFETY: only `box_state` gives this brand.
        unsafe { state.0.get(self.brand) }
    }

    #[inline]
    pub(crate) fn state_mut<'s>(self, state: &'s mut DynState<'_>) -> &'s mut S {
        // SAFETY: only `box_state` gives this brand.
        unsafe { state.0.get_mut(self.brand) }
    }

    #[inline]
    pub(crate) fn action<'s>(self, action: &'s DynAction<'_>) -> &'s A {
        // SAFETY: only `box_action` gives this brand.
        unsafe { action.0.get(self.brand + 1) }
    }
}
