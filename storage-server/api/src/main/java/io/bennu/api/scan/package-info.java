/**
 * What an engine gives the operators: rows by key selection, in pieces that threads can share.
 * Start with {@link io.bennu.api.scan.TableReader}.
 */
package io.bennu.api.scan;
