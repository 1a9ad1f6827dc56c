//! What stands for an ability that a problem lacks.

use std::marker::PhantomData;

/// The type of an ability that a problem lacks. It has no values, so code for it compiles away.
#[derive(Clone, Copy)]
pub(crate) enum Absent {}

/// Declares an ability's trait, and implements it for references and for [`Absent`].
macro_rules! ability {
    ($(#[$doc:meta])* pub trait $name:ident<$($generic:ident),*>: Sync {$(
        $(#[$attribute:meta])*
        fn $method:ident(&$this:ident $(, $argument:ident: $type:ty)*) $(-> $output:ty)?
        $(where $bounded:ident: $bound:ident,)? $($default:block)? $(;)?
    )*}) => {
        $(#[$doc])*
        pub trait $name<$($generic),*>: Sync {$(
            ability!(@method [$(#[$attribute])* fn $method(&$this $(, $argument: $type)*)
                $(-> $output)? $(where $bounded: $bound)?] $($default)?);
        )*}

        impl<$($generic,)* T: $name<$($generic),*> + ?Sized> $name<$($generic),*> for &T {$(
            #[inline]
            fn $method(&self $(, $argument: $type)*) $(-> $output)? $(where $bounded: $bound)? {
                T::$method(self $(, $argument)*)
            }
        )*}

        impl<$($generic),*> $name<$($generic),*> for super::absent::Absent {$(
            fn $method(&self $(, _: $type)*) $(-> $output)? $(where $bounded: $bound)? {
                match *self {}
            }
        )*}
    };
    (@method [$($signature:tt)*]) => { $($signature)*; };
    (@method [$($signature:tt)*] $default:block) => { $($signature)* $default };
}
pub(super) use ability;

/// Calls `with` on an ability, or else `without`. Where the ability's type is [`Absent`], nothing
/// that only `with` calls is compiled at all, which a `match` leaves to the optimiser.
#[inline]
pub(crate) fn either<T, U>(
    ability: Option<T>,
    with: impl FnOnce(T) -> U,
    without: impl FnOnce() -> U,
) -> U {
    if const { size_of::<Option<T>>() > 0 }
        && let Some(ability) = ability
    {
        return with(ability);
    }
    without()
}

/// Does `work` that is reached only with an ability, and compiles none of it where that ability's
/// type is [`Absent`]. The ability is not asked for, since that may be costly.
#[inline]
pub(crate) fn needing<T, U>(_: impl FnOnce() -> Option<T>, work: impl FnOnce() -> U) -> U {
    if const { size_of::<Option<T>>() > 0 } { work() } else { unreachable!() }
}

/// [`Absent`], for an ability that is a list.
pub(crate) struct AbsentList<T>(Absent, PhantomData<T>);

impl<T> Iterator for AbsentList<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        match self.0 {}
    }
}
