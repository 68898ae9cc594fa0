/**
 * The memory that operators may hold, and the temporary files that take the rest. Start with
 * {@link io.bennu.exec.spill.MemoryAccount}, which owns both and gives both back when it closes.
 */
package io.bennu.exec.spill;
