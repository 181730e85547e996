package com.example;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class ImportTest {
    @Test
    public void large() throws Exception {
        assertEquals(500_000, Importer.load("500000"));
    }
}
