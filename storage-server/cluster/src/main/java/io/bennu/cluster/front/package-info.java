/** A process's way into a cluster: it fetches rows, and has commits decided. */
package io.bennu.cluster.front;
