/**
 * The one budget that the heap's large users share. Start with
 * {@link io.bennu.api.memory.MemoryBudget}.
 */
package io.bennu.api.memory;
