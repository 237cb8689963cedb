-- AlterEnum
ALTER TYPE "RunKind" ADD VALUE 'IMPORT';

-- AlterTable
ALTER TABLE "ModelVersion" ADD COLUMN     "sourceSha256" TEXT;

-- AlterTable
ALTER TABLE "Evaluation" ADD COLUMN     "depths" JSONB NOT NULL DEFAULT '[]',
ADD COLUMN     "mapsSha256" TEXT,
ADD COLUMN     "warnings" TEXT[] DEFAULT ARRAY[]::TEXT[];
