-- CreateTable
CREATE TABLE "KeptAnalysis" (
    "key" TEXT NOT NULL,
    "file" TEXT NOT NULL,
    "result" BYTEA NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "KeptAnalysis_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "ModelVersion_createdAt_id_idx" ON "ModelVersion"("createdAt", "id");

-- CreateIndex
CREATE INDEX "ModelVersion_modelId_createdAt_id_idx" ON "ModelVersion"("modelId", "createdAt", "id");

-- CreateIndex
CREATE INDEX "Run_projectId_target_createdAt_id_idx" ON "Run"("projectId", "target", "createdAt", "id");

-- CreateIndex
CREATE INDEX "Metric_name_value_idx" ON "Metric"("name", "value");
