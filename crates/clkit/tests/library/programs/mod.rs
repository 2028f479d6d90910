//! Programs from parts, from binaries and from the cache.
