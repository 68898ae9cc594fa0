/**
 * What a storage engine offers to the driver. Start with {@link io.bennu.api.Store}.
 *
 * <p>Nothing here or below depends on the planner, the network or a disk format library.
 */
package io.bennu.api;
