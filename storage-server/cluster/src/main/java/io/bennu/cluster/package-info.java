/** A database whose rows lie in regions, and which any number of processes open at once. */
package io.bennu.cluster;
