//! Keeps a static binary from loading the host's name-service modules.
//!
//! glibc loads whatever `/etc/nsswitch.conf` names, even into a static program. A module then brings the host's own
//! libc along, and two in one process can crash. From glibc 2.34, `files` and `dns` are built in and load nothing.

use std::ffi::{c_char, c_int, c_ulong};

/// Asks `getauxval` where the dynamic loader is. A static program has none.
const AT_BASE: c_ulong = 7;

#[expect(unsafe_code, reason = "no crate wraps this function of glibc's <nss.h>")]
pub fn use_built_in_sources_if_static() {
    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, sources: *const c_char) -> c_int;
        safe fn getauxval(entry: c_ulong) -> c_ulong;
    }
    // How a program is linked may be settled after this library is compiled.
    if getauxval(AT_BASE) != 0 {
        return;
    }
    // `passwd` is asked for the home folder when HOME is not set.
    for (database, sources) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
        // SAFETY: both strings are static and end in NUL, and `main` calls this before any other thread exists.
        unsafe { __nss_configure_lookup(database.as_ptr(), sources.as_ptr()) };
    }
}
