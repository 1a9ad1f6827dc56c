//! States, actions and solutions whose type is hidden.
//!
//! A state need not be `'static`, so `Any` cannot give it back. Instead each box carries the number
//! of the [`Codec`] that made it, and that number fixes its type.

use std::any::Any;
use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::problem::cost::convert;
use crate::problem::{Cost, Plan, Solution};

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
        <dyn Any>::downcast_ref(self.0.value.inspect()?)
    }
}

impl DynAction<'_> {
    /// The problem's own action, if it is a `T`.
    #[must_use]
    pub fn downcast_ref<T: Any>(&self) -> Option<&T> {
        <dyn Any>::downcast_ref(self.0.value.inspect()?)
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
        self.0.show(f)
    }
}

impl Debug for DynAction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.show(f)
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

impl Boxed<'_> {
    /// Panics unless the box has this brand.
    #[inline]
    fn require(&self, brand: u64) {
        assert!(self.brand == brand, "this state or action belongs to another problem");
    }

    /// # Safety
    ///
    /// The boxes of this brand hold a `T`, in a transparent wrapper.
    #[inline]
    #[expect(unsafe_code, reason = "`Any` cannot downcast to a type that borrows")]
    unsafe fn get<T>(&self, brand: u64) -> &T {
        self.require(brand);
        // SAFETY: the box has the brand.
        unsafe { &*(&raw const *self.value).cast() }
    }

    fn show(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value.inspect() {
            Some(value) => value.fmt(f),
            None => f.write_str("_"),
        }
    }
}

trait Value<'a>: Send + Sync {
    fn duplicate(&self) -> Box<dyn Value<'a> + 'a>;
    /// `brand` is that of this value's own box.
    fn equals(&self, brand: u64, other: &Boxed<'a>) -> bool;
    fn hash(&self) -> u64;
    fn inspect(&self) -> Option<&dyn Inspect>;
}

pub(crate) trait Inspect: Any + Debug {}

impl<T: Any + Debug> Inspect for T {}

/// Whether a hidden value can be shown and downcast.
pub(crate) trait Reflect<T>: 'static {
    fn inspect(_: &T) -> Option<&dyn Inspect> {
        None
    }
}

/// It cannot: for the library's own use, where any problem must be accepted.
pub(crate) enum Opaque {}

impl<T> Reflect<T> for Opaque {}

pub(super) enum Inspectable {}

impl<T: Inspect> Reflect<T> for Inspectable {
    fn inspect(value: &T) -> Option<&dyn Inspect> {
        Some(value)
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

            fn inspect(&self) -> Option<&dyn Inspect> {
                R::inspect(&self.0)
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
impl<'a, S, A, R> Codec<S, A, R>
where
    S: Clone + Eq + Hash + Send + Sync + 'a,
    A: Clone + PartialEq + Send + Sync + 'a,
    R: Reflect<S> + Reflect<A>,
{
    pub(crate) fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { brand: NEXT.fetch_add(2, Relaxed), types: PhantomData }
    }

    pub(crate) fn box_state(self, state: S) -> DynState<'a> {
        let value = Box::new(HeldState::<S, R>(state, PhantomData));
        DynState(Boxed { brand: self.brand, value })
    }

    pub(crate) fn box_action(self, action: A) -> DynAction<'a> {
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
        state.0.require(self.brand);
        // SAFETY: only `box_state` gives this brand, and its wrapper is transparent.
        unsafe { &mut *(&raw mut *state.0.value).cast() }
    }

    #[inline]
    pub(crate) fn action<'s>(self, action: &'s DynAction<'_>) -> &'s A {
        // SAFETY: only `box_action` gives this brand.
        unsafe { action.0.get(self.brand + 1) }
    }

    /// The same solution over boxes, in constant time and memory.
    pub(crate) fn box_solution<C: Cost, D: Cost>(
        self,
        solution: Solution<S, A, C>,
    ) -> Solution<DynState<'a>, DynAction<'a>, D> {
        type Shared<'a, 'p> = Arc<dyn Plan<DynState<'a>, DynAction<'a>> + 'p>;
        let (start, cost) = (self.box_state(solution.start().clone()), convert(solution.cost()));
        let plan: Shared<'a, 'a> =
            Arc::new(BoxingPlan { solution: solution.with_cost(()), codec: self });
        // A solution has no lifetime of its own to give its plan.
        // SAFETY: the type still names `'a`, invariantly, so it is neither used nor dropped later.
        let plan = unsafe { std::mem::transmute::<Shared<'a, 'a>, Shared<'a, 'static>>(plan) };
        Solution::shared(start, plan, cost)
    }

    /// The same solution in the problem's own types, at this cost.
    pub(crate) fn solution<C: Copy, D: Copy>(
        self,
        solution: &Solution<DynState<'_>, DynAction<'_>, D>,
        cost: C,
    ) -> Solution<S, A, C> {
        let mut actions = Vec::new();
        for action in solution.actions() {
            actions.push(self.action(&action).clone());
        }
        Solution::new(self.state(solution.start()).clone(), actions, cost)
    }
}

/// Boxes a solution's actions only as they are read, since there may be any number.
struct BoxingPlan<S, A, R> {
    solution: Solution<S, A, ()>,
    codec: Codec<S, A, R>,
}

impl<'a, S, A, R> Plan<DynState<'a>, DynAction<'a>> for BoxingPlan<S, A, R>
where
    S: Clone + Eq + Hash + Send + Sync + 'a,
    A: Clone + PartialEq + Send + Sync + 'a,
    R: Reflect<S> + Reflect<A>,
{
    fn length(&self) -> u64 {
        self.solution.length()
    }

    fn fill(&self, from: u64, out: &mut Vec<DynAction<'a>>) {
        for action in self.solution.actions_from(from).take(1024) {
            out.push(self.codec.box_action(action));
        }
    }

    fn state_after(&self, steps: u64) -> Option<DynState<'a>> {
        Some(self.codec.box_state(self.solution.planned_state(steps)?))
    }
}
