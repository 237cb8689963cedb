-- AlterEnum
ALTER TYPE "RunKind" ADD VALUE 'TRIAL';

-- AlterTable
ALTER TABLE "ModelVersion" ADD COLUMN     "baseId" TEXT;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "baseId" TEXT,
ADD COLUMN     "groupId" TEXT,
ADD COLUMN     "operatingPoint" JSONB,
ADD COLUMN     "validationValue" DOUBLE PRECISION;

-- AlterTable
ALTER TABLE "Evaluation" ADD COLUMN     "thresholds" JSONB;

-- CreateTable
CREATE TABLE "RunGroup" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "seeds" INTEGER NOT NULL,
    "chooseBy" TEXT,
    "searching" BOOLEAN NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "RunGroup_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Example" (
    "evaluationId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "content" JSONB NOT NULL,

    CONSTRAINT "Example_pkey" PRIMARY KEY ("evaluationId","position")
);

-- CreateIndex
CREATE INDEX "RunGroup_searching_idx" ON "RunGroup"("searching");

-- CreateIndex
CREATE INDEX "Run_groupId_idx" ON "Run"("groupId");

-- AddForeignKey
ALTER TABLE "ModelVersion" ADD CONSTRAINT "ModelVersion_baseId_fkey" FOREIGN KEY ("baseId") REFERENCES "ModelVersion"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_baseId_fkey" FOREIGN KEY ("baseId") REFERENCES "ModelVersion"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_groupId_fkey" FOREIGN KEY ("groupId") REFERENCES "RunGroup"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RunGroup" ADD CONSTRAINT "RunGroup_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Example" ADD CONSTRAINT "Example_evaluationId_fkey" FOREIGN KEY ("evaluationId") REFERENCES "Evaluation"("id") ON DELETE CASCADE ON UPDATE CASCADE;
