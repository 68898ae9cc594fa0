/** Requests to regions, and their replies. */
package io.bennu.cluster.wire;
