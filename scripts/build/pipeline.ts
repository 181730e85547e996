export async function buildAll(): Promise<void> {}
