/** What runs in a region server. */
package io.bennu.cluster.node;
