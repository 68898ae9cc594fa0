/** Immutable stored values in parts, and the cache of their decoded forms. */
package io.bennu.engine.blob;
