/**
 * How columns lie on the disk: in stripes of a few KB, so that one row costs one small read. Start
 * with {@link io.bennu.engine.stripe.Section}.
 */
package io.bennu.engine.stripe;
