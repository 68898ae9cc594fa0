/**
 * Tables as lists of key ranges. Start with {@link io.bennu.engine.tablet.Tablet}.
 *
 * <p>Each key lies in exactly one block of its tablet, and every later change to the row is filed
 * under that block. So blocks can be scanned one by one, in any order, without comparing keys.
 */
package io.bennu.engine.tablet;
