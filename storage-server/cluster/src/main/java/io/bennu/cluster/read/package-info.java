/** Reads rows in a region, and fetches them from there. */
package io.bennu.cluster.read;
