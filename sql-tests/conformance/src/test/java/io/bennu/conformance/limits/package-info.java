/**
 * Holds each row of the manual's table of limits to the product. Start at {@code LimitTable}, which
 * reads that table, and {@code Trials}, which has a trial for each row.
 */
package io.bennu.conformance.limits;
